import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import javax.imageio.ImageIO;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.pdmodel.PDPage;
import org.apache.pdfbox.pdmodel.PDPageContentStream;
import org.apache.pdfbox.pdmodel.common.PDRectangle;
import org.apache.pdfbox.pdmodel.encryption.AccessPermission;
import org.apache.pdfbox.pdmodel.encryption.StandardProtectionPolicy;
import org.apache.pdfbox.pdmodel.font.PDType0Font;
import org.apache.pdfbox.rendering.PDFRenderer;
import org.apache.pdfbox.text.PDFTextStripper;

/** Writes an encrypted PDF with an embedded font, reads it back, and renders it. */
public class Receipt {
    static final File FONT = new File("/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf");

    static byte[] write() throws IOException {
        try (PDDocument document = new PDDocument()) {
            PDPage page = new PDPage(PDRectangle.A6);
            document.addPage(page);
            try (PDPageContentStream content = new PDPageContentStream(document, page)) {
                content.beginText();
                content.setFont(PDType0Font.load(document, FONT), 12);
                content.newLineAtOffset(30, 380);
                for (int cups = 1; cups <= 12; cups++) {
                    content.showText(cups + " cups: \u20ac" + cups * 2);
                    content.newLineAtOffset(0, -18);
                }
                content.endText();
            }
            document.protect(new StandardProtectionPolicy("owner", "guest", new AccessPermission()));
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            document.save(bytes);
            return bytes.toByteArray();
        }
    }

    public static void main(String[] arguments) throws IOException {
        try (PDDocument document = PDDocument.load(write(), "guest")) {
            System.out.print(new PDFTextStripper().getText(document));
            ImageIO.write(new PDFRenderer(document).renderImage(0), "png", new File("receipt.png"));
        }
    }
}
