import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.nio.charset.StandardCharsets;
import java.util.function.*;

// Lambda sites that javac 17 does not write by default: Java 8's invokespecial handles, sites in a hidden class, and
// sites whose types do not fit, which must get the JDK's own error.
// javac-flags: -source 8 -target 8 -Xlint:-options
// stress-gc: 500
public class LambdaLinkage {
    interface Counter {
        int base();
        default IntSupplier plus(int n) { return () -> base() + n; }
    }

    public static class Host implements Supplier<Object> {
        @Override public Object get() { return ((Function<Short, Object>) Long::toHexString).apply((short) 255); }
    }

    static class Definer extends ClassLoader {
        Class<?> define(byte[] bytes) { return defineClass(null, bytes, 0, bytes.length); }
    }

    private int twice(int n) { return 2 * n; }

    static byte[] hostWith(String text, String replacement) throws IOException {
        byte[] bytes = LambdaLinkage.class.getResourceAsStream("LambdaLinkage$Host.class").readAllBytes();
        String patched = new String(bytes, StandardCharsets.ISO_8859_1).replace(text, replacement);
        return patched.getBytes(StandardCharsets.ISO_8859_1);
    }

    static void run(Class<?> host) throws ReflectiveOperationException {
        Supplier<?> instance = (Supplier<?>) host.getConstructor().newInstance();
        for (int attempt = 0; attempt < 2; attempt++) {
            try {
                System.out.println(instance.get());
            } catch (LinkageError e) {
                System.out.println(e.getClass().getName() + (attempt == 0 ? " from " + e.getCause() : ""));
            }
        }
    }

    public static void main(String[] args) throws Exception {
        IntUnaryOperator special = new LambdaLinkage()::twice;
        System.out.println(special.applyAsInt(((Counter) () -> 20).plus(1).getAsInt()));
        run(MethodHandles.lookup().defineHiddenClass(hostWith("", ""), true).lookupClass());
        run(new Definer().define(hostWith("(Ljava/lang/Short;)", "(Ljava/lang/Float;)")));
        run(new Definer().define(hostWith("(Ljava/lang/Short;)", "(Ljava/lang/Shirt;)")));
        run(new Definer().define(hostWith("java/util/function/Function", "java/util/concurrent/Phaser")));
    }
}
