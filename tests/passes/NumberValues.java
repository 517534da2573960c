// pass: number values
class NumberValues extends Cases {
    // LOAD \S+ I: 2 -> 1
    static long repeatedLoad(int n) {
        Cell c = cell;
        return c.value * n + c.value;
    }

    // LOAD \S+ I: 1 -> 0
    static long loadAfterStore(int n) {
        Cell c = cell;
        c.value = n;
        c.other = 1;
        return c.value;
    }

    // LOAD \S+ I: 1 -> 1
    static long loadAfterStoreToWhatMayBeTheSame(int n) {
        Cell c = cell;
        c.value = n;
        another.value = 1;
        return c.value;
    }

    // LOAD \S+ I: 2 -> 2
    static long loadAfterCall(int n) {
        Cell c = cell;
        int first = c.value;
        call();
        return first + c.value;
    }

    // LOAD \S+ I: 2 -> 2
    static long volatileLoad(int n) { return shared * n + shared; }

    // LOAD in loops: 1 -> 0
    // PHI: 1 -> 2
    static long fieldKeptInPhi(int n) {
        Cell c = cell;
        c.value = 0;
        for (int i = 0; i < (n & 3); i++) c.value += i;
        return n;
    }
}
