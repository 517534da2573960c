// pass: count loops
class CountLoops extends Cases {
    // POLL: 1 -> 0
    // CHECK .*u< in loops: 1 -> 0
    static long upToAndIncluding(int n) {
        long sum = 0;
        int[] values = ints;
        for (int i = 0, last = n % 7 + shared; i <= last; i += 5) sum += values[i];
        return sum;
    }

    // POLL: 1 -> 0
    static long counterThatWasAField(int n) {
        Cell c = cell;
        int end = (n & 7) + shared;
        for (c.value = 0; c.value < end;) c.value += 3;
        return c.value;
    }

    // POLL: 1 -> 1
    static long limitNearOverflow(int n) {
        int rounds = 0;
        for (int i = 0, last = Integer.MAX_VALUE + shared; i <= last && rounds < n % 3; i += 2) rounds += 1 + (i & 1);
        return rounds;
    }

    // POLL: 1 -> 1
    static long variableStep(int n) {
        int i = 0;
        while (i < (n & 3)) i += 1 + shared;
        return i;
    }
}
