import java.util.function.BooleanSupplier;
import java.util.function.Function;
import sun.misc.Signal;
import sun.misc.SignalHandler;
import sun.misc.Unsafe;

/** The test compiles this under several names. */
public class Uses implements Function<String, Object> {
    static int hot(boolean restricted) {
        return restricted ? Unsafe.ARRAY_INT_INDEX_SCALE : 1;
    }

    static int heat(boolean restricted) {
        int sum = 0;
        for (int i = 0; i < 200_000; i++) sum += hot(restricted);
        return sum;
    }

    public Object apply(String way) {
        return switch (way) {
            case "literal" -> Unsafe.class;
            case "field" -> Unsafe.ADDRESS_SIZE;
            case "new" -> new Signal("INT").getName();
            case "array" -> new Signal[1][1].length;
            case "test" -> (Object) way instanceof SignalHandler;
            case "lambda" -> (Object) (SignalHandler) signal -> {} != null;
            case "reference" -> ((BooleanSupplier) jdk.internal.misc.VM::isBooted).getAsBoolean();
            case "unexported" -> jdk.internal.misc.VM.isBooted();
            case "zip" -> new java.util.zip.CRC32().getValue();
            case "cold" -> heat(false);
            case "hot" -> heat(true);
            default -> "loaded";
        };
    }
}
