// pass: number values
/** These loops are too short to be peeled. */
class Invariants extends Cases {
    // LOAD in loops: 2 -> 0
    // CHECK_NULL in loops: 1 -> 0
    static long fieldAndItsNullCheck(int n) {
        long sum = 0;
        Cell c = cell;
        for (int i = 0; i < (n & 3); i++) sum += c.value * i + c.other;
        return sum;
    }

    // CHECK_CAST in loops: 1 -> 0
    // LOAD in loops: 1 -> 0
    static long castAndWhatItGuards(int n) {
        long sum = 0;
        sink = cell;
        call();
        Object object = sink;
        for (int i = 0; i < (n & 3); i++) sum += ((Cell) object).value;
        return sum;
    }

    // LOAD in loops: 1 -> 1
    static long loadThatABranchGuards(int n) {
        long sum = 0;
        Cell c = n % 5 == 0 ? null : cell;
        for (int i = 0; i < (n & 3) && c != null; i++) sum += c.value;
        return sum;
    }

    // LOAD in loops: 1 -> 1
    static long fieldThatTheLoopMayWrite(int n) {
        long sum = 0;
        Cell c = cell, d = another;
        for (int i = 0; i < (n & 3); i++) sum += d.value = c.value + 1;
        return sum;
    }

    // LOAD \S+ I in loops: 1 -> 1
    static long volatileField(int n) {
        long sum = 0;
        for (int i = 0; i < (n & 3); i++) sum += shared;
        return sum;
    }

    // CHECK_NULL in loops: 1 -> 1
    static long checkThatFailsOnlyIfTheLoopDoesNotRun(int n) {
        long sum = 0;
        Cell c = (n & 3) == 0 ? null : cell;
        for (int i = 0, end = n * 5 & 3; i < end; i++) sum += c.value;
        return sum;
    }
}
