// pass: replace objects
class ReplaceObjects extends Cases {
    record Point(int x, long y) {}

    static class Finalized {
        int value;

        @Override
        @SuppressWarnings("deprecation")
        protected void finalize() { sink = null; }
    }

    // NEW|STORE|LOAD|FENCE: 4 -> 0
    static long fields(int n) {
        Point point = new Point(n, 3L * n);
        return point.x() + point.y();
    }

    // NEW_ARRAY: 1 -> 0
    static long shortArray(int n) {
        byte[] pair = {(byte) n, 1};
        return pair[0] + pair[1];
    }

    // NEW_ARRAY: 1 -> 1
    static long variableIndex(int n) { return new int[] {n, 1}[n & 1]; }

    // NEW: 2 -> 0
    static long oneWithinAnother(int n) {
        Cell outer = new Cell();
        outer.next = new Point(n, 1);
        return ((Point) outer.next).x();
    }

    // NEW: 1 -> 0
    // PHI: 1 -> 2
    static long writtenInALoop(int n) {
        Cell sum = new Cell();
        for (int i = 0; i < (n & 3); i++) sum.value += i;
        return sum.value;
    }

    // NEW|MONITOR_ENTER|MONITOR_EXIT: 3 -> 0
    // CHECK .*virtual Cases\$Cell locks=1: 0 -> 1
    static long lockedAtACheck(int n) {
        Cell lock = new Cell();
        synchronized (lock) {
            return 1000 / (n + 1) + lock.value;
        }
    }

    // NEW: 1 -> 0
    // CHECK .*virtual java/lang/Integer: 0 -> 1
    static long boxOnlyInAState(int n) {
        Integer box = n;
        return 1000 / (n + 1) + box;
    }

    // NEW: 2 -> 2
    static long boxesThatAreCompared(int n) { return Integer.valueOf(n) == Integer.valueOf(n) ? 1 : 0; }

    // NEW: 1 -> 1
    static long storedInTheHeap(int n) {
        sink = new Point(n, 1);
        return n;
    }

    // NEW: 1 -> 1
    static long mergedWithAnother(int n) { return ((n & 1) == 0 ? new Cell() : cell).value; }

    // NEW: 1 -> 1
    static long withAFinalizer(int n) { return new Finalized().value; }
}
