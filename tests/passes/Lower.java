// pass: lower
class Lower extends Cases {
    // ORDER|BOXED|LOOP_ENTRY: 3 -> 0
    static long whatTheBackEndDoesNotKnow(int n) {
        long i = 0;
        while (i < (n & 1)) i++;
        sink = (int) i;
        return i;
    }

    // \w+: 4 -> 4
    static long nothingOfThat(int n) { return n + 1; }
}
