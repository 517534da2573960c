// flags: -Djava.security.manager=allow
// javac-flags: -Xlint:-removal
// stress-gc: 2000
import java.io.File;
import java.io.FilePermission;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.InvocationTargetException;
import java.security.AccessController;
import java.security.Permission;
import java.security.Policy;
import java.security.PrivilegedExceptionAction;
import java.security.ProtectionDomain;
import java.util.Arrays;
import java.util.List;
import java.util.PropertyPermission;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.function.Function;

/** Under a security manager each route to a guarded operation is checked, and the language's own machinery is not. */
public class SecurityChecks extends SecurityManager {
    record Point(int x, String name) {}

    static class Intruder {
        static Class<?> restricted() {
            return sun.misc.Unsafe.class;
        }
    }

    static class Loader extends ClassLoader {
        Class<?> define(byte[] bytes) {
            return defineClass(null, bytes, 0, bytes.length, new ProtectionDomain(null, null));
        }
    }

    /** Runs in a domain of its own, to which the policy grants nothing. */
    public static class Stranger implements Function<Callable<?>, Object> {
        public Object apply(Callable<?> action) {
            try {
                return action.call();
            } catch (Exception e) {
                return e.getMessage();
            }
        }
    }

    @Override
    public void checkExit(int status) {
        throw new SecurityException("exit " + status + " from " + Arrays.asList(getClassContext()).subList(0, 4));
    }

    static void attempt(String what, Callable<?> action) {
        try {
            System.out.println(what + ": " + action.call());
        } catch (Exception e) {
            System.out.println(what + ": " + (e instanceof InvocationTargetException ? e.getCause() : e));
        }
    }

    static Object invoke(MethodHandle handle, String argument) throws Exception {
        try {
            return handle.invoke(argument);
        } catch (Throwable e) {
            throw (Exception) e;
        }
    }

    static void guardedRoutes() throws Exception {
        MethodHandle get = MethodHandles.lookup().findStatic(System.class, "getProperty",
                MethodType.methodType(String.class, String.class));
        Function<String, String> reference = System::getProperty;
        for (String name : List.of("granted", "secret")) {
            attempt("call", () -> System.getProperty(name));
            attempt("reference", () -> reference.apply(name));
            attempt("reflection", () -> System.class.getMethod("getProperty", String.class).invoke(null, name));
            attempt("handle", () -> invoke(get, name));
        }
        attempt("file", () -> new File("absent").exists());
        attempt("other file", () -> new File("other").exists());
        attempt("members", () -> String.class.getDeclaredFields());
        attempt("package", () -> Class.forName("sun.misc.Unsafe"));
        attempt("constant", () -> Intruder.restricted());
        attempt("loader", Loader::new);
        attempt("library", () -> {
            System.loadLibrary("absent");
            return null;
        });
        attempt("exit", () -> {
            System.exit(3);
            return null;
        });
    }

    static void domains(Function<Callable<?>, Object> stranger) {
        Callable<String> read = () -> System.getProperty("granted");
        System.out.println(stranger.apply(read));
        System.out.println(stranger.apply(() -> AccessController.doPrivileged((PrivilegedExceptionAction<?>) read::call)));
        System.out.println(stranger.apply(() -> {
            FutureTask<String> task = new FutureTask<>(read);
            new Thread(task).start();
            return task.get();
        }));
        System.out.println(stranger.apply(() -> new Point(1, "a" + read.getClass().isHidden())));
    }

    @SuppressWarnings("unchecked")
    public static void main(String[] arguments) throws Exception {
        byte[] bytes = SecurityChecks.class.getResourceAsStream("SecurityChecks$Stranger.class").readAllBytes();
        var stranger = (Function<Callable<?>, Object>) new Loader().define(bytes).getConstructor().newInstance();
        ProtectionDomain own = SecurityChecks.class.getProtectionDomain();
        List<Permission> granted = List.of(new PropertyPermission("granted", "read"), new FilePermission("absent", "read"));
        Policy.setPolicy(new Policy() {
            @Override
            public boolean implies(ProtectionDomain domain, Permission permission) {
                return domain == own && granted.contains(permission);
            }
        });
        System.setProperty("granted", "yes");
        System.setSecurityManager(new SecurityChecks());
        guardedRoutes();
        domains(stranger);
    }
}
