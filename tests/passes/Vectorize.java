// pass: vectorize
class Vectorize extends Cases {
    static long[] longs = new long[LENGTH];
    static float[] floats = new float[LENGTH];
    static double[] doubles = new double[LENGTH];

    // VECTOR_LOOP: 0 -> 1
    static long twoArrays(int n) {
        int[] a = ints, b = moreInts;
        for (int i = 0; i < a.length; i++) b[i] = (a[i] += n) * b[i];
        return b[7];
    }

    // VECTOR_LOOP: 0 -> 3
    static long otherTypes(int n) {
        long[] a = longs;
        float[] b = floats;
        double[] c = doubles;
        for (int i = 0; i < a.length; i++) a[i] ^= n;
        for (int i = 0; i < b.length; i++) b[i] += n;
        for (int i = 0; i < c.length; i++) c[i] -= n;
        return a[7] + (long) (b[7] * c[7]);
    }

    // VECTOR_LOOP: 0 -> 0
    static long elementOfAnotherIteration(int n) {
        int[] a = ints;
        for (int i = 1; i < a.length; i++) a[i] += a[i - 1];
        return a[7];
    }

    // VECTOR_LOOP: 0 -> 0
    static long counterAsAValue(int n) {
        int[] a = ints;
        for (int i = 0; i < a.length; i++) a[i] += i;
        return a[7];
    }
}
