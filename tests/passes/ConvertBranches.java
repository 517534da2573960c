// pass: convert branches
class ConvertBranches extends Cases {
    // BRANCH: 1 -> 0
    // SELECT: 0 -> 1
    static long tossUp(int n) { return 3 * ((n & 1) == 0 ? n + 5 : n ^ 9); }

    // BRANCH: 1 -> 0
    // COMPARE: 0 -> 1
    static long truthValue(int n) { return 3 * (n % 50 == 0 ? 1 : 0); }

    // BRANCH: 1 -> 1
    static long predictable(int n) { return 3 * (n % 50 == 0 ? n + 5 : n ^ 9); }

    // BRANCH: 1 -> 1
    static long sideThatLoads(int n) { return 3 * ((n & 1) == 0 ? cell.value : n); }
}
