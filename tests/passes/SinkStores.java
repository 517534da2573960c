// pass: sink stores
class SinkStores extends Cases {
    // STORE in loops: 1 -> 0
    // CHECK .*virtual Cases\$Cell in loops: 0 -> 1
    static long position(int n) {
        Cell c = cell;
        c.value = 1;
        for (int i = 0; i < (n & 3); i++) c.value += 100 / c.value;
        return n;
    }

    // STORE in loops: 1 -> 1
    static long fieldThatMayBeReadByAnotherName(int n) {
        Cell c = cell, d = another;
        c.value = 1;
        for (int i = 0; i < (n & 3); i++) c.value += d.value;
        return n;
    }

    // STORE \S+ \S+ I in loops: 1 -> 1
    static long loopThatMayRunOutOfMemory(int n) {
        Cell c = cell;
        c.value = 1;
        for (int i = 0; i < (n & 3); i++) sink = new int[c.value++];
        return n;
    }
}
