// String concatenation in each form that the VM generates, with every type of operand and both encodings.
public class StringConcat {
    static class Nameless {
        @Override public String toString() { return null; }
    }

    static void show(String text) {
        StringBuilder escaped = new StringBuilder();
        for (char c : text.toCharArray()) {
            if (c >= ' ' && c < 127) escaped.append(c);
            else escaped.append('<').append((int) c).append('>');
        }
        System.out.println(escaped.append(" #").append(text.hashCode()));
    }

    static void primitives(boolean z, byte b, short s, char c, int i, long j, float f, double d) {
        for (String single : new String[] {"" + z, "" + b, "" + s, "" + c, "" + i, "" + j, "" + f, "" + d})
            show(single);
        show("" + z + b + s + c + i + j + f + d);
        show("z=" + z + ", b=" + b + ", s=" + s + ", c=" + c + ", i=" + i + ", j=" + j + ", f=" + f + ", d=" + d + ".");
        show(j + "\u20ac");
        show("\u00e9" + i);
        show("\u20ac" + d + "\u00e9" + c);
    }

    static void objects(Object first, String second) {
        show("" + first);
        show(first + second);
        show("before " + first);
        show(second + " after");
        show("[" + first + "|" + second + "]");
        show("\1" + first + "\2\0" + second + "\ud83d\ude00");
        System.out.println(second + "" != second);
    }

    public static void main(String[] args) {
        primitives(true, Byte.MIN_VALUE, Short.MIN_VALUE, 'x', Integer.MIN_VALUE, Long.MIN_VALUE, Float.NaN, -0.0);
        primitives(false, (byte) 7, (short) 300, '\u0416', 0, 1L << 40, 1e10f, 1.25e-7);
        objects(null, null);
        objects(new Nameless(), "");
        objects(12, "\u0416\u00ff");
        objects(new StringBuilder("\u4e16"), "plain");
    }
}
