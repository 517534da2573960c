import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Random;
import java.util.zip.Adler32;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** Arithmetic, checksums and cryptography. */
class Numbers {
    static final byte[] DATA = new byte[4096];
    static { new Random(1).nextBytes(DATA); }

    static final SecretKeySpec KEY = new SecretKeySpec(DATA, 0, 16, "AES");
    static final BigInteger LARGE = new BigInteger(1024, new Random(2)).setBit(0);
    static final BigInteger OTHER = new BigInteger(1024, new Random(3));

    static class Transcendentals implements Sweep.Benchmark {
        public long run(int n) throws Throwable {
            long sum = 0;
            for (int i = 0; i < n; i++) {
                double x = 1 + (i & 1023) / 64.0;
                sum += (long) (Math.sin(x) + Math.log(x) + Math.exp(x) + Math.pow(x, 1.5));
            }
            return sum;
        }
    }

    static class FusedMultiplyAdd implements Sweep.Benchmark {
        public long run(int n) throws Throwable {
            long sum = 0;
            for (int i = 0; i < n; i++) sum += (long) Math.fma(i, 1.5, 0.25);
            return sum;
        }
    }

    static class Divide implements Sweep.Benchmark {
        public long run(int n) throws Throwable {
            long sum = 0;
            for (int i = 0; i < n; i++) sum += i / 7 + i % 10 + sum % 1000003;
            return sum;
        }
    }

    static class MultiplyLarge implements Sweep.Benchmark {
        public long run(int n) throws Throwable {
            long sum = 0;
            for (int i = 0; i < n; i++) sum += LARGE.multiply(OTHER).intValue() + LARGE.multiply(LARGE).intValue();
            return sum;
        }
    }

    static class ModularPower implements Sweep.Benchmark {
        public long run(int n) throws Throwable {
            long sum = 0;
            for (int i = 0; i < n; i++) sum += OTHER.modPow(OTHER, LARGE).intValue();
            return sum;
        }
    }

    static class Crc32 implements Sweep.Benchmark {
        public long run(int n) throws Throwable {
            long sum = 0;
            CRC32 checksum = new CRC32();
            for (int i = 0; i < n; i++) checksum.update(DATA);
            sum += checksum.getValue();
            return sum;
        }
    }

    static class Crc32c implements Sweep.Benchmark {
        public long run(int n) throws Throwable {
            long sum = 0;
            CRC32C checksum = new CRC32C();
            for (int i = 0; i < n; i++) checksum.update(DATA);
            sum += checksum.getValue();
            return sum;
        }
    }

    static class Adler implements Sweep.Benchmark {
        public long run(int n) throws Throwable {
            long sum = 0;
            Adler32 checksum = new Adler32();
            for (int i = 0; i < n; i++) checksum.update(DATA);
            sum += checksum.getValue();
            return sum;
        }
    }

    static class Md5 implements Sweep.Benchmark {
        public long run(int n) throws Throwable {
            long sum = 0;
            MessageDigest digest = MessageDigest.getInstance("MD5");
            for (int i = 0; i < n; i++) sum += digest.digest(DATA)[0];
            return sum;
        }
    }

    static class Sha1 implements Sweep.Benchmark {
        public long run(int n) throws Throwable {
            long sum = 0;
            MessageDigest digest = MessageDigest.getInstance("SHA-1");
            for (int i = 0; i < n; i++) sum += digest.digest(DATA)[0];
            return sum;
        }
    }

    static class Sha256 implements Sweep.Benchmark {
        public long run(int n) throws Throwable {
            long sum = 0;
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            for (int i = 0; i < n; i++) sum += digest.digest(DATA)[0];
            return sum;
        }
    }

    static class Sha512 implements Sweep.Benchmark {
        public long run(int n) throws Throwable {
            long sum = 0;
            MessageDigest digest = MessageDigest.getInstance("SHA-512");
            for (int i = 0; i < n; i++) sum += digest.digest(DATA)[0];
            return sum;
        }
    }

    static class AesCbc implements Sweep.Benchmark {
        final ByteBuffer iv = ByteBuffer.allocate(16);
        long uses;

        public long run(int n) throws Throwable {
            long sum = 0;
            Cipher cipher = Cipher.getInstance("AES/CBC/NoPadding");
            for (int i = 0; i < n; i++) {
                iv.putLong(0, ++uses);
                cipher.init(Cipher.ENCRYPT_MODE, KEY, new IvParameterSpec(iv.array()));
                sum += cipher.doFinal(DATA).length;
            }
            return sum;
        }
    }

    static class AesGcm implements Sweep.Benchmark {
        final ByteBuffer iv = ByteBuffer.allocate(12);
        long uses;

        public long run(int n) throws Throwable {
            long sum = 0;
            Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
            for (int i = 0; i < n; i++) {
                iv.putLong(0, ++uses);
                cipher.init(Cipher.ENCRYPT_MODE, KEY, new GCMParameterSpec(128, iv.array()));
                sum += cipher.doFinal(DATA).length;
            }
            return sum;
        }
    }
}
