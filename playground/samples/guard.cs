IEnumerator Patrol(int post) {
    while (!alarm) {
        yield return WalkTo(post);
        yield return new WaitForSeconds(1.5f);
        post = -post;
    }
    yield return WalkTo(0);
}

IEnumerator WalkTo(int goal) {
    while (guard != goal) {
        guard += Math.Sign(goal - guard);
        yield return null;
    }
}
