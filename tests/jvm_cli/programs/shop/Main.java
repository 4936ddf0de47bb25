package shop;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;

/** Keeps orders: until the heap is full with "leak", and otherwise as many as each line of input says. */
public class Main {
    static final List<Order> orders = new ArrayList<>();

    public static void main(String[] arguments) throws Exception {
        String mode = arguments.length > 0 ? arguments[0] : "";
        if (mode.equals("flags")) {
            ManagementFactory.getRuntimeMXBean().getInputArguments().forEach(System.out::println);
            return;
        }
        while (mode.equals("leak"))
            orders.add(new Order());
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        System.out.println("=> ready");
        for (String line; (line = input.readLine()) != null;) {
            for (int count = Integer.parseInt(line); count > 0; count--)
                orders.add(new Order());
            System.out.println("=> ".concat(Integer.toString(orders.size())));
        }
    }
}
