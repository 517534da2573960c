// The equals, hashCode and toString of records, and the order in which they visit the components.
public class RecordMethods {
    record Empty() {}
    record Every(boolean z, byte b, short s, char c, int i, long j, float f, double d, String text) {}
    record Pair<A, B>(A first, B second) {}

    static class Noisy {
        final String name;

        Noisy(String name) { this.name = name; }
        @Override public boolean equals(Object other) { return note("equals") != null; }
        @Override public int hashCode() { return note("hashCode").length(); }
        @Override public String toString() { return note("toString"); }

        String note(String call) {
            System.out.println(call + " of " + name);
            return name.isEmpty() ? null : name;
        }
    }

    static void compare(Object one, Object other) {
        System.out.println(one + " " + one.hashCode() + " " + one.equals(other) + " " + one.equals(one));
    }

    static Every every(long j, float f, double d, String text) {
        return new Every(true, (byte) -1, (short) -2, 'c', 4, j, f, d, text);
    }

    public static void main(String[] args) {
        record Local(int value) {}
        compare(new Empty(), new Empty());
        compare(new Empty(), null);
        compare(new Local(1), new Local(2));
        compare(new Local(1), "another class");
        compare(every(1L << 40, Float.NaN, Double.NaN, null), every(1L << 40, Float.NaN, Double.NaN, null));
        compare(every(1L << 40, 0, 0, "a"), every(0, 0, 0, "a"));
        compare(every(0, 0f, 0, "a"), every(0, -0f, 0, "a"));
        compare(every(0, 0, 0.0, "a"), every(0, 0, -0.0, "a"));
        compare(every(0, 0, 0, "a"), every(0, 0, 0, new String("a")));
        compare(new Pair<>(new Local(3), new Empty()), new Pair<>(new Local(3), null));
        compare(new Pair<>(new Noisy("first"), new Noisy("second")), new Pair<>(1, 2));
        System.out.println(new Pair<>(new Noisy(""), null));
    }
}
