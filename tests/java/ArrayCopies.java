import java.util.Arrays;

/** System.arraycopy and clone: overlap, partial copies, and every error with its message. */
public class ArrayCopies {
    static void copy(Object from, int fromIndex, Object to, int toIndex, int length) {
        try {
            System.arraycopy(from, fromIndex, to, toIndex, length);
        } catch (RuntimeException e) {
            System.out.print(e + " ");
        }
        System.out.println(to != null && to.getClass().isArray() ? Arrays.deepToString(new Object[] {to}) : "");
    }

    public static void main(String[] arguments) {
        for (Object array : new Object[] {new long[] {1, 2, 3, 4}, "abcd".toCharArray(), "a b c d".split(" ")}) {
            int[][] ranges = {{0, 1, 3}, {2, 0, 2}, {4, 4, 0}, {-1, 0, 1}, {0, -1, 1}, {0, 0, -1}, {3, 0, 2}, {0, 3, 2},
                {5, 0, 0}, {Integer.MAX_VALUE, 0, Integer.MAX_VALUE}};
            for (int[] range : ranges) copy(array, range[0], array, range[1], range[2]);
        }
        Object[] kinds = {null, "text", new int[] {1, 2}, new byte[2], new String[] {null, "s"},
            new Object[] {"o", 1}, new Integer[2], new int[2][]};
        for (Object from : kinds) {
            for (Object to : kinds) copy(from, 0, to instanceof Object[] objects ? objects.clone() : to, 0, 2);
        }
        try {
            new ArrayCopies().clone();
        } catch (CloneNotSupportedException e) {
            System.out.println(e);
        }
    }
}
