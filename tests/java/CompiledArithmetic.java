import java.util.function.DoubleBinaryOperator;
import java.util.function.IntBinaryOperator;
import java.util.function.LongBinaryOperator;

/** Arithmetic at its edges, with variable operands and with the constant ones that the compiler rewrites. */
public class CompiledArithmetic {
    static final int[] INTS = {
        0, 1, -1, 2, -2, 3, 7, -7, 8, -8, 31, 32, 33, 127, 128, -129, 255, 65535, 65536, 1000000007, -1000000007,
        Integer.MAX_VALUE, Integer.MAX_VALUE - 1, Integer.MIN_VALUE, Integer.MIN_VALUE + 1
    };
    static final long[] LONGS = {
        0, 1, -1, 9, -10, 63, 64, 65, Integer.MAX_VALUE, Integer.MIN_VALUE, 1L << 31, 1L << 32, 0x123456789abcdefL,
        -0x123456789abcdefL, Long.MAX_VALUE, Long.MAX_VALUE - 1, Long.MIN_VALUE, Long.MIN_VALUE + 1
    };
    static final double[] DOUBLES = {
        0.0, -0.0, 1.0, -1.5, 2.5, 0.1, 1e-320, 3e9, -3e9, 1e19, -1e19, 1e300, 16777217.0, Double.NaN,
        Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY
    };

    static void ints(String name, IntBinaryOperator operator) {
        long digest = 0;
        for (int a : INTS) {
            for (int b : INTS) {
                try {
                    digest = digest * 1000003 + operator.applyAsInt(a, b);
                } catch (ArithmeticException e) {
                    digest += e.getMessage().length();
                }
            }
        }
        System.out.println("int " + name + " " + digest);
    }

    static void longs(String name, LongBinaryOperator operator) {
        long digest = 0;
        for (long a : LONGS) {
            for (long b : LONGS) {
                try {
                    digest = digest * 1000003 + operator.applyAsLong(a, b);
                } catch (ArithmeticException e) {
                    digest += e.getMessage().length();
                }
            }
        }
        System.out.println("long " + name + " " + digest);
    }

    static void doubles(String name, DoubleBinaryOperator operator) {
        long digest = 0;
        for (double a : DOUBLES) {
            for (double b : DOUBLES) {
                long bits = Double.doubleToLongBits(operator.applyAsDouble(a, b));
                digest = digest * 1000003 + bits + (bits >>> 40);
            }
        }
        System.out.println("double " + name + " " + digest);
    }

    static int bit(boolean truth, int place) {
        return truth ? 1 << place : 0;
    }

    static int id(int value) {
        return value;
    }

    static long id(long value) {
        return value;
    }

    static double id(double value) {
        return value;
    }

    static int dense(int key) {
        switch (key) {
            case -2: return 10;
            case -1: return 11;
            case 0:
            case 1: return 12;
            case 3: return 13;
            case 7: return 14;
            case 8: return 15;
            default: return 16;
        }
    }

    static int sparse(int key) {
        switch (key) {
            case Integer.MIN_VALUE:
            case Integer.MIN_VALUE + 1: return 1;
            case -129: return 2;
            case 31:
            case 32:
            case 33: return 3;
            case 65535: return 4;
            case 1000000007: return 5;
            case Integer.MAX_VALUE: return 6;
            default: return 7;
        }
    }

    static void testInts() {
        ints("ring", (a, b) -> (a + b) * 31 + (a - b) * 17 + a * b - a);
        ints("divide", (a, b) -> a / b);
        ints("remainder", (a, b) -> a % b);
        ints("shifts", (a, b) -> (a << b) + (a >> b) * 3 + (a >>> b) * 5 + (a << 33) + (a >> -1) + (a >>> 32));
        ints("bits", (a, b) -> (a & b) + (a | b) * 3 + (a ^ b) * 5 + ~a + (a << 5 | a >>> 27) + (b >>> 3 | b << 28));
        ints("narrow", (a, b) -> (byte) a + (char) b * 3 + (short) a * 5 + ((byte) a & 255) + ((byte) b & 511));
        ints("narrow ranges", (a, b) -> (byte) (a & 127) + (byte) (a & 255) + (char) (b >> 16) + (short) (b >>> 16));
        ints("by constants", (a, b) -> a / 1 + a / -1 * 3 + a / 2 * 5 + a / 3 * 7 + a / 7 * 11 + a / -7 + a / 1024);
        ints("by large", (a, b) -> a / Integer.MAX_VALUE + a / Integer.MIN_VALUE * 3 + a / 1000000007 * 5 + a / 641);
        ints("modulo", (a, b) -> a % 1 + a % -1 + a % 2 * 3 + a % 10 * 5 + a % 16 * 7 + a % -16 + a % 1000000007);
        ints("natural", (a, b) -> a < 0 ? 0 : a / 8 + a % 8 * 3 + a / 10 + a % 10 + (b >>> 1) / 7);
        ints("by zero", (a, b) -> a > b ? a / id(0) : id(5) % id(0));
        ints("identities", (a, b) -> (a + b - a) + (a + b - b) * 3 + (a - a) + (a + 1 + 2) * 8 + a * 3 * 5 + -(-b));
        ints("compare", (a, b) -> bit(a < b, 0) | bit(a <= b, 1) | bit(a == b, 2) | bit(a > b, 3) | bit(0 >= a, 4));
        ints("overflow", (a, b) -> bit(a + 1 > a, 0) | bit(a - 1 < a, 1) | bit(a < b && a + 1 <= b, 2)
                | bit(a <= b && a - 1 < b, 3) | bit(a >= 0 && b >= 0 && a + b >= 0, 4) | bit(a > 0 && a << 1 > 0, 5));
        ints("choose", (a, b) -> (a < b ? a : b + 1) * 3 + (a != 0 ? b : 7));
        ints("switch", (a, b) -> dense(a) * 100 + sparse(b) + dense(3) + sparse(32));
        ints("folded", (a, b) -> id(Integer.MIN_VALUE) / id(-1) + id(-7) % id(2) + (id(-1) >>> id(33)) + (byte) id(200));
    }

    static void testLongs() {
        longs("ring", (a, b) -> (a + b) * 31 + (a - b) * 0x100000001L + a * b - a);
        longs("divide", (a, b) -> a / b);
        longs("remainder", (a, b) -> a % b);
        longs("shifts", (a, b) -> (a << b) + (a >> b) * 3 + (a >>> b) * 5 + (a << 65) + (a << 7 | a >>> 57));
        longs("by constants", (a, b) -> a / -1 + a / 2 * 5 + a / 3 * 7 + a / 7 * 11 + a / 10 + a / (1L << 40));
        longs("by large", (a, b) -> a / Long.MAX_VALUE + a / Long.MIN_VALUE * 3 + a / 1000000000000L + a / 86400);
        longs("modulo", (a, b) -> a % 2 + a % 10 * 5 + a % 64 * 7 + a % 1000000007 + (b >>> 1) % 100);
        longs("widths", (a, b) -> (int) a + ((int) b & 0xffffffffL) + (int) (long) (int) a * 3L + (a & 0x80000000L));
        longs("compare", (a, b) -> bit(a < b, 0) | bit(a >= b, 1) | bit(a == b, 2) | bit((long) (int) a < (int) b, 3)
                | bit((int) a < 1L << 31, 4) | bit(a + 1 > a, 5) | Long.compare(a, b) << 8);
        longs("to floats", (a, b) -> Float.floatToIntBits(a) + Double.doubleToLongBits(b) + (long) (float) (int) a);
        longs("folded", (a, b) -> id(Long.MIN_VALUE) / id(-1L) + (id(1L) << id(97)) + (long) (float) id(Long.MAX_VALUE - 9));
    }

    static void testDoubles() {
        doubles("add", (a, b) -> a + b + 0.0);
        doubles("subtract", (a, b) -> 0.0 - (a - b));
        doubles("multiply", (a, b) -> 1.0 * a * -b);
        doubles("divide", (a, b) -> a / b);
        doubles("remainder", (a, b) -> a % b);
        doubles("float", (a, b) -> (float) a * (float) b - -(float) a / 3f);
        doubles("float remainder", (a, b) -> (float) a % (float) b);
        doubles("to integers", (a, b) -> (int) a + 0.5 * (long) b + (int) (float) b + (long) (float) a % 1000);
        doubles("compare", (a, b) -> bit(a < b, 0) | bit(a <= b, 1) | bit(a == b, 2) | bit(a != b, 3) | bit(a > b, 4)
                | bit(a >= b, 5) | bit(!(a < b), 6) | bit(!(a >= b), 7) | bit(a == a, 8) | bit(1.0 < a, 9));
        doubles("compare floats", (a, b) -> bit((float) a < (float) b, 0) | bit(!((float) a > (float) b), 1));
        doubles("folded", (a, b) -> (int) id(1e20) + (long) id(Double.NaN) + 1 / -id(0.0) + bit(id(Double.NaN) < 1, 0));
    }

    public static void main(String[] args) {
        testInts();
        testLongs();
        testDoubles();
    }
}
