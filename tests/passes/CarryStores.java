// pass: carry stores
class CarryStores extends Cases {
    // LOAD in loops: 1 -> 0
    static long upwards(int n) {
        int[] a = ints;
        for (int i = 1; i < a.length; i++) a[i] = a[i - 1] * 3 + n;
        return a[5];
    }

    // LOAD in loops: 2 -> 1
    static long downwards(int n) {
        int[] a = ints;
        for (int i = LENGTH - 2; i >= 0; i--) a[i] = (a[i] + a[i + 1]) / 2;
        return a[5];
    }

    // LOAD in loops: 1 -> 1
    static long pastAnotherStore(int n) {
        int[] a = ints, b = moreInts;
        for (int i = 1; i < a.length; i++) {
            a[i] = a[i - 1] * 3 + 1;
            b[i] = i;
        }
        return a[5];
    }
}
