import java.util.function.IntUnaryOperator;

/** Calls, casts and branches whose compiled form depends on the profile. */
public class Shapes {
    interface Shape { int area(); }
    static class Square implements Shape { public int area() { return 4; } }
    static class Cube extends Square { public int area() { return 24; } }
    record Line(int length) implements Shape { public int area() { return length % 2; } }

    static int measure(Object thing, IntUnaryOperator scale) {
        if (thing instanceof Square square) return scale.applyAsInt(square.area());
        return thing instanceof Shape shape ? shape.area() : thing.toString().length();
    }

    public static void main(String[] arguments) {
        Object[] things = {new Square(), new Cube(), new Line(3), "text", 12345};
        int sum = 0;
        for (int i = 0; i < 100; i++) sum += measure(things[i % 5], i % 3 == 0 ? x -> x : x -> 2 * x);
        System.out.println("sum " + sum);
    }
}
