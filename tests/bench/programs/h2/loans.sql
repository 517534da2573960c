CREATE TABLE book (id INT PRIMARY KEY, title VARCHAR(40), shelf INT);
CREATE TABLE loan (book INT REFERENCES book, taken DATE, fee DECIMAL(6, 2));
INSERT INTO book SELECT x, 'Volume ' || x, MOD(x * 7, 5) FROM SYSTEM_RANGE(1, 500);
INSERT INTO loan SELECT MOD(x * 31, 500) + 1, DATEADD(DAY, MOD(x, 90), DATE '2020-01-01'), MOD(x, 13) / 4.0
    FROM SYSTEM_RANGE(1, 5000);
CREATE INDEX ON loan (taken);
CREATE ALIAS backwards AS 'String backwards(String text) { return new StringBuilder(text).reverse().toString(); }';
SELECT shelf, COUNT(*), SUM(fee), RANK() OVER (ORDER BY SUM(fee) DESC) FROM book JOIN loan ON id = book
    GROUP BY shelf ORDER BY shelf;
SELECT backwards(title) FROM book WHERE title REGEXP '4[0-2]7$' ORDER BY id;
SHUTDOWN COMPACT;
