import java.io.InputStream;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.concurrent.Callable;
import java.util.function.IntUnaryOperator;
import java.util.zip.Adler32;

/** Calls and classes that are found at run time. */
class Dynamic {
    static class Target {
        int value = 1;
        int add(int other) { return value + other; }
    }

    static <T> T unchecked(Callable<T> maker) {
        try {
            return maker.call();
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    static final Target TARGET = new Target();
    static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();
    static final MethodHandle ADD =
        unchecked(() -> LOOKUP.findVirtual(Target.class, "add", MethodType.methodType(int.class, int.class)));

    static class ReflectiveCall implements Sweep.Benchmark {
        final Method method = unchecked(() -> Target.class.getDeclaredMethod("add", int.class));

        public long run(int n) throws Throwable {
            long sum = 0;
            for (int i = 0; i < n; i++) sum += (Integer) method.invoke(TARGET, i & 63);
            return sum;
        }
    }

    static class ReflectiveField implements Sweep.Benchmark {
        final Field field = unchecked(() -> Target.class.getDeclaredField("value"));

        public long run(int n) throws Throwable {
            long sum = 0;
            for (int i = 0; i < n; i++) sum += field.getInt(TARGET);
            return sum;
        }
    }

    static class ProxyCall implements Sweep.Benchmark {
        final IntUnaryOperator proxy = (IntUnaryOperator) Proxy.newProxyInstance(
            null, new Class<?>[] {IntUnaryOperator.class}, (self, method, arguments) -> arguments[0]);

        public long run(int n) throws Throwable {
            long sum = 0;
            for (int i = 0; i < n; i++) sum += proxy.applyAsInt(i & 63);
            return sum;
        }
    }

    static class ConstantHandle implements Sweep.Benchmark {
        public long run(int n) throws Throwable {
            long sum = 0;
            for (int i = 0; i < n; i++) sum ^= (int) ADD.invokeExact(TARGET, i);
            return sum;
        }
    }

    static class VariableHandle implements Sweep.Benchmark {
        MethodHandle handle = ADD.bindTo(TARGET);

        public long run(int n) throws Throwable {
            long sum = 0;
            for (int i = 0; i < n; i++) sum += (int) handle.invokeExact(i);
            return sum;
        }
    }

    static class VarHandles implements Sweep.Benchmark {
        static final VarHandle VALUE = unchecked(() -> LOOKUP.findVarHandle(Target.class, "value", int.class));

        public long run(int n) throws Throwable {
            long sum = 0;
            Target target = new Target();
            Sweep.sink = target;
            for (int i = 0; i < n; i++) sum += (int) VALUE.getAndAdd(target, 1);
            return sum;
        }
    }

    static class JniCall implements Sweep.Benchmark {
        public long run(int n) throws Throwable {
            long sum = 0;
            Adler32 checksum = new Adler32();
            for (int i = 0; i < n; i++) checksum.update(i);
            sum += checksum.getValue();
            return sum;
        }
    }

    static class Clock implements Sweep.Benchmark {
        public long run(int n) throws Throwable {
            long sum = 0;
            for (int i = 0; i < n; i++) sum += System.nanoTime() == 0 ? 1 : 0;
            return sum;
        }
    }

    static class DefineClass implements Sweep.Benchmark {
        static class Loader extends ClassLoader {
            Class<?> define(byte[] bytes) { return defineClass(null, bytes, 0, bytes.length); }
        }

        final byte[] bytes = unchecked(() -> {
            try (InputStream in = Dynamic.class.getResourceAsStream("Dynamic$Target.class")) {
                return in.readAllBytes();
            }
        });

        public long run(int n) throws Throwable {
            long sum = 0;
            for (int i = 0; i < n; i++) sum += new Loader().define(bytes).getName().length();
            return sum;
        }
    }
}
