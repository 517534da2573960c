import java.util.ArrayList;

/** The messages of the exceptions that single instructions throw. */
public class InstructionErrors {
    static int zero, depth;

    static void show(Runnable action) {
        try {
            action.run();
            System.out.println("nothing thrown");
        } catch (RuntimeException thrown) {
            System.out.println(thrown);
        }
    }

    static int recurse() {
        depth++;
        return recurse() + 1;
    }

    public static void main(String[] arguments) {
        Object text = "text", own = new InstructionErrors(), numbers = new int[1][1], date = new java.sql.Date(0);
        show(() -> System.out.println((Integer) text));
        show(() -> System.out.println((String) own));
        show(() -> System.out.println((Runnable) numbers));
        show(() -> System.out.println((InstructionErrors[]) date));
        show(() -> ((Object[]) new String[1])[0] = new ArrayList<>());
        show(() -> System.out.println(arguments[zero - 1]));
        show(() -> System.out.println(new int[zero - 2].length));
        show(() -> System.out.println(1 / zero));
        show(() -> System.out.println(1L % zero));
        for (int round = 0; round < 2; round++) {
            depth = 0;
            try {
                recurse();
            } catch (StackOverflowError error) {
                StackTraceElement[] trace = error.getStackTrace();
                System.out.println(error + " " + (depth > 1024) + " " + trace.length + " " + trace[1]);
            }
        }
        try {
            System.out.println(new long[Integer.MAX_VALUE].length);
        } catch (OutOfMemoryError error) {
            System.out.println(error);
        }
    }
}
