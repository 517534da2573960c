// pass: number values
class RangeChecks extends Cases {
    // CHECK .*u< in loops: 1 -> 0
    static long upToALimit(int n) {
        long sum = 0;
        int[] values = ints;
        for (int i = 0, end = n % 3; i < end; i++) sum += values[i + 2];
        return sum;
    }

    // CHECK .*u< in loops: 1 -> 0
    static long downToALimit(int n) {
        long sum = 0;
        int[] values = ints;
        for (int i = n % 3; i > 0; i--) sum += values[i];
        return sum;
    }

    // CHECK .*u< in loops: 1 -> 1
    static long indexThatIsNoCounter(int n) {
        long sum = 0;
        int[] values = ints;
        for (int i = 0, end = n % 3; i < end; i++) sum += values[i * i];
        return sum;
    }

    // CHECK .*u< in loops: 1 -> 1
    static long loopThatEndsEarly(int n) {
        long sum = 0;
        int[] values = ints;
        for (int i = 0, end = 1000 + n; i < end && sum < 2; i++) sum += 1 + (values[i] & 1);
        return sum;
    }
}
