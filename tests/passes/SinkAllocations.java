// pass: replace objects
/** An allocation that has been moved has the state of a branch, and deoptimizes if it throws. */
class SinkAllocations extends Cases {
    // NEW: 1 -> 1
    // NEW .*throw-deoptimizes: 0 -> 1
    static long escapesOnOneSide(int n) {
        Cell made = new Cell();
        made.value = n;
        if (n % 8 != 0) return made.value;
        sink = made;
        return 0;
    }

    // NEW .*throw-deoptimizes: 0 -> 0
    static long usedAfterThatSide(int n) {
        Cell made = new Cell();
        if (n % 8 == 0) sink = made;
        call();
        return made.value;
    }

    // NEW .*throw-deoptimizes: 0 -> 0
    static long escapesNearlyAlways(int n) {
        Cell made = new Cell();
        if (n % 8 == 0) return made.value;
        sink = made;
        return 0;
    }
}
