package shop;

class Order {
    final byte[] payload = new byte[1000];
}
