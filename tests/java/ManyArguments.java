/** Arguments beyond the registers get through every kind of call, and survive collections in the callee. */
public class ManyArguments {
    interface Mixer {
        double mix(int a, long b, float c, double d, String e, byte f, char g, short h, boolean i, double j, float k,
                   long l, int[] m, double n, double o, float p, double q, double r, float s, Object t, int u);
    }

    static class Adder implements Mixer {
        @Override
        public double mix(int a, long b, float c, double d, String e, byte f, char g, short h, boolean i, double j,
                          float k, long l, int[] m, double n, double o, float p, double q, double r, float s, Object t,
                          int u) {
            int[] garbage = new int[a % 7];
            return a + 2.0 * b + 3 * c + 4 * d + e.length() + 6 * f + 7 * g + 8 * h + (i ? 9 : 0) + 10 * j + 11 * k
                + 12.0 * l + 13 * m[0] + 14 * n + 15 * o + 16 * p + 17 * q + 18 * r + 19 * s + t.hashCode() + 21 * u
                + garbage.length;
        }
    }

    static class Shuffler extends Adder {
        @Override
        public double mix(int a, long b, float c, double d, String e, byte f, char g, short h, boolean i, double j,
                          float k, long l, int[] m, double n, double o, float p, double q, double r, float s, Object t,
                          int u) {
            if (a % 4 == 0) return super.mix(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u);
            return mix(a + 1, l, s, r, e, f, g, h, !i, d, c, b, m, j, n, k, o, q, p, t, u - a) + b + s;
        }
    }

    static double call(Mixer mixer, int x) {
        return mixer.mix(x, x + (1L << 33), x / 4f, x / 8.0, "text", (byte) x, (char) -x, (short) (x * 99), x % 2 == 0,
                         -0.5, 1.5f, -1L << 35, new int[] {x}, x, 0, 0f, 1e9, x * x, -x, x % 100, -x);
    }

    public static void main(String[] arguments) {
        Mixer lambda = (a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u) -> s + r + m[0] + u + l;
        Mixer[] mixers = {new Adder(), new Shuffler(), lambda};
        double[] sums = new double[mixers.length];
        for (int x = 0; x < 9000; x++) sums[x % 3] += call(mixers[x % 3], x);
        for (double sum : sums) System.out.println(sum);
    }
}
