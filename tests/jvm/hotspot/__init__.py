"""What the tests of the HotSpot agent share: JDKs, a JVM to drive, and recordings as the JDK reads them."""
