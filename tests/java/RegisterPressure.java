/** More live values than registers, of every type, across loops, calls, divisions and allocation. */
public class RegisterPressure {
    static int touch(int value) {
        return value > 1 << 30 ? touch(value >> 1) + touch(value >> 9) : value ^ 5;
    }

    static long integers(int seed, int rounds) {
        int a = seed, b = seed * 3, c = seed ^ 77, d = seed + 9, e = -seed, f = seed << 4, g = 11, h = 13;
        long i = seed * 31L, j = 1L << 40, k = -7, l = seed, m = 3, n = 5, o = 8, p = 21;
        for (int round = 0; round < rounds; round++) {
            a += b ^ (int) i;
            b = b * 7 + c / (d | 1);
            c = c << d | e >>> f;
            d -= g % (h | 1);
            e = Integer.rotateLeft(e, a) + (int) (j >> b);
            f += round % 3 == 0 ? touch(g) : h;
            g ^= (byte) k + (char) l + (short) m;
            h += Long.numberOfLeadingZeros(n) + Integer.numberOfTrailingZeros(a) + Long.bitCount(o);
            i += j / (k | 1) + Math.multiplyHigh(p, i);
            j ^= l * 0x9e3779b97f4a7c15L;
            k += m % (n | 1);
            l -= o >>> c;
            m += p + a;
            n ^= Long.reverseBytes(i);
            o += Math.max(b, c);
            p = p * 3 + d;
        }
        return a + b + c + d + e + f + g + h + i + j + k + l + m + n + o + p;
    }

    static double floats(double seed, int rounds) {
        double a = seed, b = 1, c = 2, d = 3, e = 4, f = 5, g = 6, h = 7, i = 8, j = 9, k = 10, l = 11;
        float m = 1, n = 2, o = 3, p = 4, q = 5, r = 6;
        for (int round = 0; round < rounds; round++) {
            a = a / 2 + b - l;
            b = Math.sqrt(Math.abs(c)) - d;
            c = -e + f % 7;
            d = g * 0.25 + m;
            e = Math.floor(h) / 3;
            f = i - j + round;
            g = k / (1 + l * l);
            h = (int) a + n;
            i = (long) (b * 1e3) % 17;
            j = a < b ? o : p;
            k = q - c / 9;
            l = r / 4;
            m = (float) d / 3;
            n = m % 5 - o;
            o = -p / 2;
            p = q + round;
            q = r * 0.5f;
            r = (float) e - touch(round);
        }
        return a + b + c + d + e + f + g + h + i + j + k + l + m + n + o + p + q + r;
    }

    /** Every round moves each value to the next variable: a cycle of moves on the loop's edge. */
    static String references(int rounds) {
        int[] a = {1}, b = {2}, c = {3}, d = {4}, e = {5}, f = {6}, g = {7};
        int[] h = {8}, i = {9}, j = {10}, k = {11}, l = {12}, m = {13}, n = {14};
        double x = 1, y = 2;
        for (int round = 0; round < rounds; round++) {
            int[] first = round % 5 == 0 ? new int[] {a[0] + n[0]} : a;
            a = b; b = c; c = d; d = e; e = f; f = g; g = h;
            h = i; i = j; j = k; k = l; l = m; m = n; n = first;
            double swapped = x;
            x = y;
            y = swapped;
        }
        StringBuilder text = new StringBuilder().append(x - y);
        for (int[] each : new int[][] {a, b, c, d, e, f, g, h, i, j, k, l, m, n}) text.append(' ').append(each[0]);
        return text.toString();
    }

    public static void main(String[] arguments) {
        long sum = 0;
        double total = 0;
        for (int i = 0; i < 1500; i++) {
            sum = sum * 31 + integers(i, i % 23);
            total += floats(i, i % 11);
        }
        System.out.println(sum);
        System.out.println(total);
        System.out.println(integers(1, 50_000));
        for (int rounds : new int[] {0, 1, 15, 20_001}) System.out.println(references(rounds));
    }
}
