function total(prices, discount) {
    var sum = 0;
    for (var index = 0; index < prices.length; index++) {
        sum += prices[index];
    }
    return sum * (1 - discount);
}

alert(total([3, 4.5, 12], 0.1));
