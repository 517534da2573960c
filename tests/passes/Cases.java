import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Comparator;

/** Calls the cases of the programs that its arguments name, and holds what they work on. See test_passes.py. */
class Cases {
    static final int CALLS = 1000, LENGTH = 24;

    static class Cell {
        int value, other;
        Object next;

        synchronized int locked() { return ++value; }
    }

    static Cell cell = new Cell(), another = new Cell();
    static int[] ints = new int[LENGTH], moreInts = new int[LENGTH];
    static byte[] bytes = new byte[LENGTH], moreBytes = new byte[LENGTH];
    static Object sink;
    static volatile int shared;

    /** Is native, and so never inlined. */
    static void call() { Thread.holdsLock(Cases.class); }

    public static void main(String[] programs) throws ReflectiveOperationException {
        for (String program : programs) {
            Method[] methods = Class.forName(program).getDeclaredMethods();
            Arrays.sort(methods, Comparator.comparing(Method::getName));
            for (Method method : methods) {
                if (!Arrays.equals(method.getParameterTypes(), new Class<?>[] {int.class})) continue;
                if (method.getReturnType() != long.class) continue;
                long sum = 0;
                for (int n = 0; n < CALLS; n++) sum = sum * 31 + (Long) method.invoke(null, n);
                System.out.println(program + "." + method.getName() + " " + sum);
            }
        }
    }
}
