import java.io.IOException;
import java.lang.annotation.*;
import java.lang.reflect.*;
import java.util.*;

/** Annotations in every place, with every kind of constant, and the proxies that stand behind them. */
public class AnnotationsAndProxies {
    @Retention(RetentionPolicy.RUNTIME)
    @interface Constants {
        int i() default -1;
        long j() default 1L << 40;
        float f() default 1.5f;
        double d() default -2.5;
        char c() default 'c';
        Class<?> type() default int[].class;
        Thread.State state() default Thread.State.NEW;
        Tag[] tags() default {@Tag("default")};
    }

    @Inherited
    @Retention(RetentionPolicy.RUNTIME)
    @interface Tag {
        String value();
    }

    @Target(ElementType.TYPE_USE)
    @Retention(RetentionPolicy.RUNTIME)
    @interface Use {
        int value();
    }

    @Tag("class") @Constants(i = 7, tags = {})
    static class Marked extends @Use(1) Object {
        @Tag("field") @Use(2) String field;
        @Tag("constructor") Marked() {}
        @Tag("method") @Use(3) int method(int plain, @Tag("parameter") @Use(4) int marked) { return 0; }
    }

    static class Heir extends Marked {}
    record Pair(@Tag("component") @Use(5) int first) {}

    interface Service {
        long add(int a, long b);
        void fail(boolean declared) throws IOException;
        default String greet() { return "hello"; }
    }

    static void annotations() throws Exception {
        Constants c = Marked.class.getAnnotation(Constants.class);
        System.out.println(c.i() + " " + c.j() + " " + c.f() + " " + c.d() + " " + c.c() + " " + c.type() + " " + c.state());
        System.out.println(Arrays.toString((Object[]) Constants.class.getMethod("tags").getDefaultValue()));
        Method method = Marked.class.getDeclaredMethod("method", int.class, int.class);
        Field field = Marked.class.getDeclaredField("field");
        RecordComponent first = Pair.class.getRecordComponents()[0];
        for (AnnotatedElement element : List.of(Heir.class, field, method, Marked.class.getDeclaredConstructor(), first,
                Marked.class.getAnnotatedSuperclass(), field.getAnnotatedType(), method.getAnnotatedReturnType(),
                method.getAnnotatedParameterTypes()[1], first.getAnnotatedType(), int[].class))
            System.out.println(Arrays.toString(element.getAnnotations()));
        System.out.println(Arrays.deepToString(method.getParameterAnnotations()));
    }

    static void proxies() {
        InvocationHandler handler = (proxy, method, args) -> switch (method.getName()) {
            case "add" -> (Integer) args[0] + (Long) args[1];
            case "fail" -> throw (Boolean) args[0] ? new IOException("declared") : new InterruptedException("other");
            case "toString" -> "a proxy";
            default -> InvocationHandler.invokeDefault(proxy, method, args);
        };
        Service service = (Service) Proxy.newProxyInstance(Service.class.getClassLoader(), new Class<?>[] {Service.class}, handler);
        System.out.println(service + " " + service.add(1, 2) + " " + service.greet() + " " + Proxy.isProxyClass(service.getClass()));
        for (boolean declared : new boolean[] {true, false}) {
            try {
                service.fail(declared);
            } catch (IOException | UndeclaredThrowableException e) {
                System.out.println(e + " / " + e.getCause());
            }
        }
    }

    public static void main(String[] args) throws Exception {
        annotations();
        proxies();
    }
}
