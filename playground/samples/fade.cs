IEnumerator Fade(int steps) {
    yield return new WaitForSeconds(1);
    for (int left = steps - 1; left >= 0; left--) {
        ghost.alpha = (float)left / steps;
        yield return null;
    }
}
