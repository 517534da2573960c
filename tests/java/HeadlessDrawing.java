// flags: -Djava.awt.headless=true -Duser.home=.
// stress-gc: 2000
import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Font;
import java.awt.GradientPaint;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.color.ColorSpace;
import java.awt.font.TextLayout;
import java.awt.image.BufferedImage;
import java.awt.image.ColorConvertOp;
import java.awt.image.ConvolveOp;
import java.awt.image.Kernel;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import javax.imageio.ImageIO;

/** Text and shapes in an image, through the JDK's native font, colour, filter and JPEG libraries. */
public class HeadlessDrawing {
    static final int WIDTH = 96, HEIGHT = 40;

    static void show(String what, BufferedImage image) {
        int[] pixels = image.getRGB(0, 0, WIDTH, HEIGHT, null, 0, WIDTH);
        System.out.println(what + " " + Integer.toHexString(Arrays.hashCode(pixels)));
    }

    static BufferedImage draw() {
        BufferedImage image = new BufferedImage(WIDTH, HEIGHT, BufferedImage.TYPE_INT_RGB);
        Graphics2D graphics = image.createGraphics();
        graphics.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
        graphics.setPaint(new GradientPaint(0, 0, Color.ORANGE, WIDTH, HEIGHT, Color.BLUE));
        graphics.setStroke(new BasicStroke(3));
        graphics.drawOval(2, 2, WIDTH - 4, HEIGHT - 4);
        show("shape", image);
        graphics.setColor(Color.WHITE);
        graphics.setFont(new Font(Font.SANS_SERIF, Font.BOLD, 14));
        graphics.drawString("Carafe", 20, 18);
        TextLayout shaped = new TextLayout("fi \u0642\u0647\u0648\u0629", graphics.getFont(), graphics.getFontRenderContext());
        shaped.draw(graphics, 20, 32);
        show("text " + graphics.getFontMetrics().stringWidth("Carafe") + " " + shaped.getAdvance(), image);
        return image;
    }

    public static void main(String[] arguments) throws Exception {
        BufferedImage image = draw();
        show("blurred", new ConvolveOp(new Kernel(3, 1, new float[] {0.25f, 0.5f, 0.25f})).filter(image, null));
        show("grey", new ColorConvertOp(ColorSpace.getInstance(ColorSpace.CS_GRAY), null).filter(image, null));
        for (String format : new String[] {"png", "jpeg"}) {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            ImageIO.write(image, format, bytes);
            show(format, ImageIO.read(new ByteArrayInputStream(bytes.toByteArray())));
        }
    }
}
