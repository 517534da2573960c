/** Code that has been warmed on the ordinary case meets the others, with values of every type live. */
public class Deoptimization {
    static final Object LOCK = new Object();

    static int divide(int[] values, int index, Object divisor) {
        return values[index] / (Integer) divisor;
    }

    static synchronized int locked(int[] values, int index, Object divisor) {
        synchronized (LOCK) {
            return divide(values, index, divisor);
        }
    }

    static String attempt(int[] values, int index, Object divisor, boolean describe) {
        long wide = index * 0x1_0000_0001L;
        double real = index / 3.0;
        float single = index / 7f;
        StringBuilder made = new StringBuilder();
        try {
            wide += locked(values, index, divisor);
        } catch (RuntimeException e) {
            made.append(e.getClass().getSimpleName()).append(" in ").append(e.getStackTrace()[0].getMethodName());
        }
        if (!describe) return null;
        return made + " " + wide + " " + real + " " + single + " " + Thread.holdsLock(LOCK) + " "
            + Thread.holdsLock(Deoptimization.class);
    }

    /** Leaves compiled code and comes back so often that the stack would overflow if each time left something on it. */
    static long backAndForth(int[] values) {
        long sum = 0;
        for (int i = 0; i < 400_000; i++) {
            try {
                sum += values[i % 100 == 99 ? -1 : i & 1];
            } catch (ArrayIndexOutOfBoundsException e) {
                sum ^= i;
            }
        }
        return sum;
    }

    static String convert(double value) {
        return (int) value + " " + (long) value + " " + (int) (float) value + " " + (long) (float) value;
    }

    static String extremes(int a, int b, long c) {
        return a / b + " " + a % b + " " + c / b + " " + c % b;
    }

    public static void main(String[] arguments) {
        int[] values = {100, 200};
        for (int i = 0; i < 5000; i++) attempt(values, i & 1, 5, false);
        System.out.println(attempt(values, 1, 5, true));
        System.out.println(attempt(null, 1, 5, true));
        System.out.println(attempt(values, 2, 5, true));
        System.out.println(attempt(values, 1, 0, true));
        System.out.println(attempt(values, 1, null, true));
        System.out.println(attempt(values, 1, "five", true));
        System.out.println(backAndForth(values));
        for (double value : new double[] {-1.9, Double.NaN, 1e30, -1e30, -2147483648.0, 3e9})
            System.out.println(convert(value));
        System.out.println(extremes(Integer.MIN_VALUE, -1, Long.MIN_VALUE));
        System.out.println(extremes(-7, 2, -9));
    }
}
