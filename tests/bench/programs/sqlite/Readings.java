import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import org.sqlite.Function;

/** SQLite through JNI, with calls back into Java and exceptions in both directions. */
public class Readings {
    static class Root extends Function {
        @Override
        protected void xFunc() throws SQLException {
            if (value_double(0) < 0) throw new SQLException("no root of " + value_text(0));
            result(Math.sqrt(value_double(0)));
        }
    }

    static void fill(Connection connection) throws SQLException {
        connection.setAutoCommit(false);
        try (PreparedStatement insert = connection.prepareStatement("INSERT INTO reading VALUES (?, ?, ?)")) {
            for (int i = 0; i < 3000; i++) {
                insert.setString(1, "gauge \u00e9\ud83c\udf21" + i % 3);
                insert.setDouble(2, i * 37 % 101 / 4.0);
                insert.setBytes(3, new byte[] {(byte) i, 0, -1});
                insert.addBatch();
            }
            insert.executeBatch();
        }
        connection.commit();
    }

    static void show(Statement statement, String query) {
        try (ResultSet rows = statement.executeQuery(query)) {
            while (rows.next())
                System.out.println(rows.getString(1) + " " + rows.getDouble(2) + " " + Arrays.toString(rows.getBytes(3)));
        } catch (SQLException e) {
            System.out.println(e.getMessage());
        }
    }

    public static void main(String[] arguments) throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:sqlite:readings.db");
                Statement statement = connection.createStatement()) {
            statement.execute("CREATE TABLE reading (gauge TEXT, level REAL, raw BLOB)");
            Function.create(connection, "root", new Root());
            fill(connection);
            show(statement, "SELECT gauge, sum(root(level)), max(raw) FROM reading GROUP BY gauge");
            show(statement, "SELECT root(-1)");
            show(statement, "SELECT * FROM nowhere");
        }
    }
}
