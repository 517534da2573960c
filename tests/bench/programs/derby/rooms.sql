CONNECT 'jdbc:derby:data;create=true';
CREATE TABLE room (number INT PRIMARY KEY, beds INT CHECK (beds > 0));
CREATE TABLE stay (room INT REFERENCES room, guest VARCHAR(12), nights INT);
CREATE FUNCTION hex (n INT) RETURNS VARCHAR(8) LANGUAGE JAVA PARAMETER STYLE JAVA
    EXTERNAL NAME 'java.lang.Integer.toHexString';
INSERT INTO room VALUES (101, 1), (102, 2), (201, 3);
INSERT INTO stay VALUES (101, 'Ada', 3), (102, 'Bo', 1), (101, 'Cy', 4), (201, 'Di', 7);
AUTOCOMMIT OFF;
DELETE FROM stay WHERE nights > 3;
ROLLBACK;
INSERT INTO stay VALUES (101, 'A name that is too long', 1);
SELECT hex(number) AS room, SUM(nights * beds) AS bed_nights FROM room JOIN stay ON number = room
    GROUP BY number ORDER BY number;
COMMIT;
