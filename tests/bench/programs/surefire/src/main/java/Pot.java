record Pot(int millilitres) {
    int cups(int size) {
        return millilitres / size;
    }
}
