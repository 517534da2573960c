// stress-gc: 2000
import java.util.Arrays;

/** Loops over element i of some arrays, for every length of the remainder, and the near misses of that shape. */
public class VectorLoops {
    static void ints(int[] a, int[] b, int c, int from, int to) {
        for (int i = from; i < to; i++) a[i] = (a[i] * c - b[i]) ^ 0x5a5a;
    }

    static void twoStores(int[] a, int[] b, int from, int to) {
        for (int i = from; i < to; i++) {
            a[i] = b[i] | 3;
            b[i] = (b[i] & 0xffff) + a[i];
        }
    }

    static void longs(long[] a, long[] b, long c, int from, int to) {
        for (int i = from; i < to; i++) a[i] = c - (a[i] + b[i]);
    }

    static void floats(float[] a, float[] b, float c, int from, int to) {
        for (int i = from; i < to; i++) a[i] = b[i] / c + a[i] * 0.5f;
    }

    static void doubles(double[] a, double[] b, double c, int from, int to) {
        for (int i = from; i < to; i++) a[i] -= c * b[i];
    }

    static void carried(int[] a, int from, int to) {
        for (int i = from + 1; i < to; i++) a[i] += a[i - 1];
    }

    static void carriedPastAnotherStore(int[] a, int[] b, int from, int to) {
        for (int i = from + 1; i < to; i++) {
            a[i] = a[i - 1] * 3 + 1;
            b[i] = i;
        }
    }

    static void carriedDownwards(double[] a, int from, int to) {
        for (int i = to - 2; i >= from; i--) a[i] = (a[i] + a[i + 1]) / 2;
    }

    static void counted(int[] a, int from, int to) {
        for (int i = from; i < to; i++) a[i] += i;
    }

    static void narrow(byte[] a, int from, int to) {
        for (int i = from; i < to; i++) a[i] += 77;
    }

    public static void main(String[] args) {
        int n = 40;
        int[] i1 = new int[n], i2 = new int[n];
        long[] l1 = new long[n], l2 = new long[n];
        float[] f1 = new float[n], f2 = new float[n];
        double[] d1 = new double[n], d2 = new double[n];
        byte[] bytes = new byte[n];
        for (int i = 0; i < n; i++) d2[i] = f2[i] = l2[i] = i2[i] = i * 7919 - 1000;
        for (int round = 0; round < 3000; round++) {
            int from = round % 5, to = round % 11 == 0 ? round % 7 : n - round % 9;
            boolean same = round % 3 == 0;
            ints(i1, same ? i1 : i2, round, from, to);
            twoStores(i1, same ? i1 : i2, from, to);
            longs(l1, same ? l1 : l2, round * 0x100000001L, from, to);
            floats(f1, same ? f1 : f2, round + 3, from, to);
            doubles(d1, same ? d1 : d2, 1.0 / (round + 2), from, to);
            carried(i2, from, to);
            carriedPastAnotherStore(i1, same ? i1 : i2, from, to);
            carriedDownwards(d2, from, to);
            counted(i1, from, to);
            narrow(bytes, from, to);
        }
        ints(i1, i2, 3, Integer.MAX_VALUE, Integer.MIN_VALUE);
        try {
            doubles(d1, Arrays.copyOf(d2, 21), 2, 0, n);
        } catch (ArrayIndexOutOfBoundsException e) {
            System.out.println(e.getMessage());
        }
        System.out.println(Arrays.deepToString(new Object[] {i1, i2, l1, f1, d1, d2, bytes}));
    }
}
