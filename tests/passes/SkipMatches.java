// pass: skip matches
class SkipMatches extends Cases {
    // SKIP_EQUAL: 0 -> 1
    static long commonPrefix(int n) {
        byte[] a = bytes, b = moreBytes;
        int length = 0;
        b[n % LENGTH] = 1;
        while (length < a.length && a[length] == b[length]) length++;
        b[n % LENGTH] = 0;
        return length;
    }

    // SKIP_EQUAL: 0 -> 1
    static long twoCounters(int n) {
        byte[] a = bytes;
        int i = 0;
        for (int j = n & 3; j != LENGTH - 1 && a[i] == a[j]; j++) i++;
        return i;
    }

    // SKIP_EQUAL: 0 -> 0
    static long loopThatAlsoSums(int n) {
        byte[] a = bytes, b = moreBytes;
        long sum = 0;
        for (int i = 0; i < a.length && a[i] == b[i]; i++) sum += i;
        return sum;
    }

    // SKIP_EQUAL: 0 -> 0
    static long oppositeDirections(int n) {
        byte[] a = bytes;
        int i = 0;
        while (i < LENGTH && a[i] == a[LENGTH - 1 - i]) i++;
        return i;
    }
}
