/** The valid recipients of a payment. */
export const PAYEES = ["Sample Lettings", "Example Energy", "Placeholder Books"] as const;

/** The largest payment that the form and the server accept. */
export const MAX_TRANSFER_CENTS = 1_000_000;

/** The mail in every guest's inbox. */
export const MESSAGES = [
  {
    from: "Sample Book Club",
    subject: "What should we read next?",
    received: "09:41",
    body: "We have finished the long one about the whale, and not all of us enjoyed it. Tell us about a book or a film that you would recommend, and why. A few sentences will do.",
  },
  {
    from: "Example Travel",
    subject: "Your free weekend",
    received: "08:15",
    body: "You have two days and a train ticket to anywhere. Where would you go, and what would you do when you got there?",
  },
  {
    from: "Sample Lettings",
    subject: "Rent is due on Friday",
    received: "Mon",
    body: "A reminder that this month's rent is due on Friday. You can pay it from your wallet. Let us know if anything in the flat needs mending.",
  },
  {
    from: "Placeholder Books",
    subject: "Your order has arrived",
    received: "Sun",
    body: "The atlas that you ordered is behind the counter. It is heavier than it looked. When would you like to collect it?",
  },
];
