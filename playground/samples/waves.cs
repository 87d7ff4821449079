IEnumerator Waves(List<List<int>> plan) {
    foreach (var wave in plan) {
        yield return new WaitForSeconds(3);
        foreach (var strength in wave) {
            enemies.Add(strength);
            yield return new WaitForSeconds(0.5f);
        }
        yield return new WaitUntil(() => enemies.Count == 0);
    }
}
