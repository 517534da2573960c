import java.lang.invoke.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.concurrent.Callable;

/** Method.invoke, Constructor.newInstance and java.lang.reflect.Array, with their conversions and errors. */
public class ReflectionCalls {
    interface Named {
        default String name() { return "default"; }
    }

    static class Base implements Named {
        Base() {}
        Base(int code) { throw new IllegalStateException("code " + code); }
        String who() { return "base"; }
        private String secret() { return "base secret"; }
    }

    static class Derived extends Base {
        String who() { return "derived"; }
        String secret() { return "derived secret"; }
        public String name() { return "named"; }
    }

    abstract static class Abstract {}

    static class Broken {
        static int value = Integer.parseInt("x");
        static void run() {}
    }

    static String all(boolean z, byte b, char c, short s, int i, long j, float f, double d, String text) {
        return z + " " + b + " " + c + " " + s + " " + i + " " + j + " " + f + " " + d + " " + text;
    }

    static long twice(long value) { return 2 * value; }
    static byte negative() { return -5; }
    static void fail() throws Exception { throw new Exception("checked"); }

    static void show(Callable<Object> action) {
        try {
            Object result = action.call();
            System.out.println(result == null ? "null" : result.getClass().getName() + " " + Arrays.deepToString(new Object[] {result}));
        } catch (Throwable e) {
            System.out.println(e + " / " + e.getCause());
        }
    }

    static Method method(Class<?> c, String name) {
        for (Method method : c.getDeclaredMethods())
            if (method.getName().equals(name)) return method;
        throw new AssertionError(name);
    }

    static void calls() throws Exception {
        Class<?> self = ReflectionCalls.class;
        show(() -> method(self, "all").invoke(null, true, (byte) -1, 'c', (byte) -2, 'a', -4, 5L << 40, 0.5f, null));
        for (Object argument : new Object[] {(byte) -1, 'a', 3L, 1f, true, "text", null})
            show(() -> method(self, "twice").invoke("ignored", argument));
        show(() -> method(self, "twice").invoke(null));
        show(() -> method(self, "negative").invoke(null, (Object[]) null));
        show(() -> method(self, "fail").invoke(null));
        show(() -> method(Base.class, "who").invoke(new Derived()));
        show(() -> method(Base.class, "secret").invoke(new Derived()));
        show(() -> method(Named.class, "name").invoke(new Base()));
        show(() -> method(Named.class, "name").invoke(new Derived()));
        show(() -> method(Base.class, "who").invoke("wrong"));
        show(() -> method(Broken.class, "run").invoke(null));
        show(() -> Object.class.getMethod("getClass").invoke(new int[0]));
        show(() -> Base.class.getDeclaredConstructor().newInstance().who());
        show(() -> Base.class.getDeclaredConstructor(int.class).newInstance(7));
        show(() -> Abstract.class.getDeclaredConstructor().newInstance());
        show(() -> MethodHandle.class.getMethod("invokeExact", Object[].class)
                .invoke(MethodHandles.constant(int.class, 1), (Object) new Object[0]));
        try {
            Object.class.getMethod("toString").invoke(null);
        } catch (NullPointerException e) {
            System.out.println("no receiver");
        }

        Method twice = method(self, "twice");
        long sum = 0;
        for (int i = 0; i < 100; i++) sum += (Long) twice.invoke(null, i);
        System.out.println(sum + " " + System.getProperty("sun.reflect.inflationThreshold"));
    }

    static void arrays() {
        Object[] arrays = {new boolean[] {true}, new byte[] {-1}, new char[] {'c'}, new short[] {-2}, new int[] {-3},
                new long[] {1L << 40}, new float[] {1.5f}, new double[] {2.5}, new String[] {"s"}, "no array", null};
        for (Object array : arrays) {
            show(() -> Array.getLength(array));
            show(() -> Array.get(array, 0));
            show(() -> Array.get(array, 1));
            show(() -> Array.getInt(array, 0));
            show(() -> Array.getFloat(array, 0));
            show(() -> { Array.setShort(array, 0, (short) -9); return array; });
            for (Object value : new Object[] {'x', false, "t", null})
                show(() -> { Array.set(array, 0, value); return array; });
        }
        show(() -> Array.newInstance(String[].class, 2));
        show(() -> Array.newInstance(int.class, 2, 1));
        show(() -> Array.newInstance(int.class, -1));
        show(() -> Array.newInstance(int.class, 0, -2));
        show(() -> Array.newInstance(void.class, 1));
        show(() -> Array.newInstance(null, 1));
        show(() -> Array.newInstance(int.class));
        show(() -> Array.newInstance(int[].class, new int[255]));
        show(() -> Array.newInstance(int.class, new int[255]).getClass().getName().length());
    }

    public static void main(String[] args) throws Exception {
        calls();
        arrays();
    }
}
