import collections
import decimal
import json
import re
import threading

from java.util import ArrayList, Collections, Comparator

Item = collections.namedtuple("Item", "name count price")
LINES = "bolt 40 0.12; nut 55 0.07; washer 200 0.02; hinge 6 3.40; latch 2 7.95"


class ByValue(Comparator):
    def compare(self, a, b):
        return cmp(b.count * b.price, a.count * a.price)


def parse(text):
    for name, count, price in re.findall(r"(\w+) (\d+) ([\d.]+)", text):
        yield Item(name, int(count), decimal.Decimal(price))


def endless(depth):
    return endless(depth + 1)


items = ArrayList(list(parse(LINES)))
Collections.sort(items, ByValue())
print(json.dumps([[item.name, str(item.count * item.price)] for item in items]))

sums = {}
workers = [threading.Thread(target=lambda n=n: sums.update({n: sum(i ** n for i in range(2000))})) for n in range(4)]
for worker in workers:
    worker.start()
for worker in workers:
    worker.join()
print(sorted(sums.items()))

try:
    endless(0)
except RuntimeError as error:
    print(error)
