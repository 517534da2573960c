// stress-gc: 2000
import java.math.BigInteger;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.zip.Adler32;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** The kernels for long arrays. Each kind gets enough work that its library is loaded on the way. */
public class Kernels {
    static final Random RANDOM = new Random(1);
    static final byte[] DATA = new byte[1 << 16];
    static final int[] LENGTHS = {0, 1, 7, 8, 15, 16, 17, 63, 64, 65, 128, 511, 513, 1023, 1024, 1025, 2100};
    static long digest;

    static void note(Callable<Object> outcome) {
        try {
            digest = digest * 1000003 + Arrays.deepHashCode(new Object[] {outcome.call()});
        } catch (Exception e) {
            digest = digest * 1000003 + e.toString().hashCode();
        }
    }

    static void report(String name) {
        System.out.println(name + " " + digest);
        digest = 0;
    }

    static void checksums() {
        for (Checksum sum : List.of(new CRC32(), new Adler32(), new CRC32C())) {
            for (int i = 0; i < (sum instanceof CRC32 ? 40 : 1); i++) sum.update(DATA);
            for (int length : LENGTHS) {
                sum.update(DATA, length % 5, length);
                note(sum::getValue);
            }
            report(sum.getClass().getName());
        }
    }

    static void digests() throws Exception {
        for (String name : List.of("MD5", "SHA-1", "SHA-224", "SHA-256", "SHA-384", "SHA-512")) {
            MessageDigest hash = MessageDigest.getInstance(name);
            for (int i = 0; i < (name.equals("MD5") ? 3 : 0); i++) hash.update(DATA);
            for (int length : LENGTHS) {
                hash.update(DATA, length % 5, length);
                note(hash::digest);
            }
            report(name);
        }
    }

    static void ciphers() throws Exception {
        byte[] nearlyFull = new byte[16];
        Arrays.fill(nearlyFull, (byte) -1);
        nearlyFull[15] = -3;
        for (String mode : List.of("CBC/PKCS5Padding", "CTR/NoPadding", "GCM/NoPadding")) {
            for (int length : new int[] {0, 16, 33, 128, 300, 1000}) {
                var key = new SecretKeySpec(DATA, length, 16 + length % 3 * 8, "AES");
                var iv = mode.startsWith("GCM") ? new GCMParameterSpec(128, DATA, 0, 12) : new IvParameterSpec(nearlyFull);
                Cipher cipher = Cipher.getInstance("AES/" + mode);
                cipher.init(Cipher.ENCRYPT_MODE, key, iv);
                byte[] secret = cipher.doFinal(DATA, 3, length);
                note(() -> secret);
                cipher.init(Cipher.DECRYPT_MODE, key, iv);
                note(() -> cipher.doFinal(secret));
            }
            report(mode);
        }
    }

    static void bigNumbers() {
        BigInteger large = new BigInteger(2400, RANDOM);
        for (int i = 0; i < 60; i++) note(() -> large.multiply(large.add(BigInteger.ONE)).bitCount());
        for (int bits : new int[] {31, 100, 128, 160, 700, 1024}) {
            BigInteger x = new BigInteger(bits, RANDOM), ones = BigInteger.ONE.shiftLeft(bits).subtract(BigInteger.ONE);
            note(() -> List.of(x.multiply(large), large.multiply(x), ones.multiply(ones), x.multiply(x), x.pow(3)));
            note(() -> large.modPow(BigInteger.valueOf(65537), x.setBit(0)));
            note(() -> x.modPow(BigInteger.valueOf(1234567), ones));
        }
        report("BigInteger");
    }

    static void arrays() {
        for (int length : LENGTHS) {
            byte[] bytes = new byte[length];
            char[] chars = new char[length];
            int[] ints = new int[length];
            long[] longs = new long[length];
            for (int start : new int[] {-1, 0, 3, length - 1, length + 1}) {
                note(() -> { Arrays.fill(bytes, start, length - 1, (byte) ~start); return bytes; });
                note(() -> { Arrays.fill(chars, start, length, (char) (start - 300)); return chars; });
                note(() -> { Arrays.fill(ints, 1, start, start); return ints; });
                note(() -> { Arrays.fill(longs, start * 0x100000001L - 5); return longs; });
                note(() -> {
                    long[] other = longs.clone();
                    byte[] otherBytes = bytes.clone();
                    other[start] ^= 1L << 60;
                    otherBytes[start]++;
                    return List.of(Arrays.mismatch(longs, other), Arrays.compare(bytes, otherBytes),
                        Arrays.equals(chars, chars.clone()));
                });
            }
        }
        for (int length = 0; length < 36; length++) {
            byte[] bytes = Arrays.copyOf(DATA, 40);
            System.arraycopy(bytes, 0, bytes, 3, length);
            System.arraycopy(bytes, 2, bytes, 1, length);
            note(() -> bytes);
        }
        report("arrays");
    }

    static void strings() {
        for (int length : LENGTHS) {
            String narrow = "ab\u00e9".repeat(length / 3) + "abc".substring(length % 3), wide = "\u20ac" + narrow;
            note(() -> List.of(narrow.hashCode(), wide.indexOf('c'), wide.indexOf('\u20ac', 1), wide.indexOf("bc")));
            note(() -> List.of(wide.indexOf("\u00e9a", length - 9), wide.indexOf(narrow), wide.indexOf("cd")));
            note(() -> List.of(Math.fma(length, 0.1, -length / 10.0), Math.fma(length, 0.1f, Float.MIN_VALUE)));
        }
        for (int length : new int[] {1, 3, 4, 5, 8, 9, 16, 17, 64, 65}) {
            String plain = "a".repeat(length);
            for (int i = 0; i <= length; i++) {
                String other = (plain.substring(0, i) + "b" + plain).substring(0, length);
                note(() -> List.of(plain.equals(other), plain.equals(other + "a"), "".equals(other.substring(length))));
            }
        }
        report("strings");
    }

    /** The last digit is each JVM's own. */
    static void elementary() {
        double[] values = {0, -0.0, 1, -1, 2, 0.5, -3, 10, 1e10, Double.MIN_VALUE, Double.NaN, 1 / 0.0, -1 / 0.0};
        for (double x : values) {
            note(() -> new float[] {(float) Math.sin(x), (float) Math.cos(x), (float) Math.tan(x)});
            note(() -> new float[] {(float) Math.exp(x), (float) Math.log(x)});
            for (double y : values) note(() -> (float) Math.pow(x, y));
        }
        note(() -> Math.class.getMethod("pow", double.class, double.class).invoke(null, 3, 4));
        report("elementary");
    }

    static void base64() {
        for (int length : LENGTHS) {
            byte[] bytes = Arrays.copyOf(DATA, length);
            for (var encoder : List.of(Base64.getEncoder(), Base64.getUrlEncoder(), Base64.getMimeEncoder())) {
                byte[] text = encoder.encode(bytes);
                for (var decoder : List.of(Base64.getDecoder(), Base64.getUrlDecoder(), Base64.getMimeDecoder()))
                    note(() -> new Object[] {text, decoder.decode(text)});
            }
        }
        byte[] text = Base64.getEncoder().encode(Arrays.copyOf(DATA, 120));
        for (int intruder = 0; intruder < 256; intruder++) {
            for (int place : new int[] {83, 140}) {
                byte[] damaged = text.clone();
                damaged[place] = (byte) intruder;
                note(() -> Base64.getDecoder().decode(damaged));
            }
        }
        report("Base64");
    }

    /** These are very nearly multiples of pi/2, so every bit of the reduced angle counts. */
    static void hugeAngles() {
        for (double angle : new double[] {0x1.604759040fb6fp68, 0x1.3d33fa4e5ba47p70, -0x1.f19e5d71b26bap85}) {
            double tan = StrictMath.tan(angle), cos = StrictMath.cos(angle);
            System.out.println((Math.abs(Math.tan(angle) - tan) <= 2 * Math.ulp(tan)) + " "
                    + (Math.abs(Math.cos(angle) - cos) <= 2 * Math.ulp(cos)));
        }
    }

    public static void main(String[] args) throws Exception {
        hugeAngles();
        RANDOM.nextBytes(DATA);
        checksums();
        digests();
        ciphers();
        bigNumbers();
        arrays();
        strings();
        elementary();
        base64();
    }
}
