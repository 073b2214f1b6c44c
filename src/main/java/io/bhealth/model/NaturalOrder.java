package io.bhealth.model;

/** Orders names as people count: n2 before n10. Only equal names compare as 0. */
public final class NaturalOrder {
  private NaturalOrder() {}

  public static int compare(String left, String right) {
    if (left.equals(right)) {
      return 0;
    }
    int i = 0;
    int j = 0;
    while (i < left.length() && j < right.length()) {
      int leftDigits = digitsAt(left, i);
      int rightDigits = digitsAt(right, j);
      if (leftDigits > 0 && rightDigits > 0 && leftDigits != rightDigits) {
        return leftDigits - rightDigits;
      }
      if (left.charAt(i) != right.charAt(j)) {
        return left.charAt(i) - right.charAt(j);
      }
      i++;
      j++;
    }
    return left.length() - right.length();
  }

  private static int digitsAt(String text, int start) {
    int end = start;
    while (end < text.length() && text.charAt(end) >= '0' && text.charAt(end) <= '9') {
      end++;
    }
    return end - start;
  }
}
