import java.lang.StackWalker.Option;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** StackWalker, and the older ways of asking who is calling. */
public class StackWalking {
    static final StackWalker WALKER = StackWalker.getInstance(Option.RETAIN_CLASS_REFERENCE);

    public static class Callee {
        public static Class<?> caller() { return WALKER.getCallerClass(); }

        public static void print(StackWalker walker) {
            walker.forEach(frame -> System.out.println(frame + " " + frame.getByteCodeIndex() + " " + frame.isNativeMethod()));
        }
    }

    @SuppressWarnings("removal")
    static class Context extends SecurityManager {
        List<Class<?>> classes() { return List.of(getClassContext()); }
    }

    static int countAtDepth(int depth) {
        if (depth > 0) return countAtDepth(depth - 1);
        List<StackWalker.StackFrame> frames = new ArrayList<>();
        WALKER.forEach(frames::add);
        StackWalker.StackFrame top = frames.get(0);
        System.out.println(top.getDeclaringClass() + " " + top.getMethodName() + " " + top.getMethodType());
        return frames.size();
    }

    public static void main(String[] arguments) throws Exception {
        System.out.println(Callee.caller());
        System.out.println(Callee.class.getMethod("caller").invoke(null));
        Runnable throughLambda = () -> Callee.print(WALKER);
        throughLambda.run();
        for (StackWalker walker : List.of(WALKER, StackWalker.getInstance(Set.of(Option.SHOW_REFLECT_FRAMES))))
            Callee.class.getMethod("print", StackWalker.class).invoke(null, walker);
        System.out.println(countAtDepth(300));
        System.out.println(new Context().classes());
        System.out.println(MethodHandles.class.getMethod("lookup").invoke(null));
    }
}
