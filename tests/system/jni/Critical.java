import java.util.stream.IntStream;

/** Threads write to new and old arrays in long critical sections, while each other's garbage calls for collections. */
public class Critical {
    static native void addSlowly(int[] from, int[] to);

    static volatile Object sink;

    static long work(int seed) {
        int[][] totals = new int[200][500];
        for (int round = 0; round < 600; round++) {
            addSlowly(IntStream.range(seed + round, seed + round + 500).toArray(), totals[round % totals.length]);
            for (int i = 0; i < 20; i++) sink = new byte[1000];
        }
        long sum = 0;
        for (int[] total : totals) sum += IntStream.of(total).sum();
        return sum;
    }

    public static void main(String[] args) {
        System.loadLibrary("natives");
        System.out.println(IntStream.range(0, 4).parallel().mapToLong(Critical::work).sum());
    }
}
