// pass: remove dead code
class DeadCode extends Cases {
    // MUL: 1 -> 0
    static long unusedProduct(int n) {
        int unused = n * n;
        return n;
    }

    // DIV: 1 -> 0
    // CHECK: 1 -> 1
    static long unusedQuotientKeepsItsCheck(int n) {
        int unused = 5 / (n + 1);
        return n;
    }

    // MUL: 1 -> 1
    static long productThatOnlyAStateNeeds(int n) {
        int product = n * n;
        return n < 0 ? product : 0;
    }
}
