const text = (description) => ({ type: 'string', description });

/** A tool with each kind of control, and one that the audit objects to. */
export const showcase = [
  {
    name: 'book_trip',
    title: 'Book a trip',
    description: 'Books travel for one or more people, and returns the itinerary with its total price.',
    annotations: { consequentialHint: true },
    inputSchema: {
      type: 'object',
      required: ['destination', 'nights', 'flexible'],
      properties: {
        destination: { ...text('The city to go to.'), minLength: 2, examples: ['Lisbon'] },
        nights: {
          type: 'integer',
          title: 'Length of stay',
          description: 'How long.',
          minimum: 1,
          maximum: 30,
          default: 3,
        },
        departure: { ...text('The day to leave.'), format: 'date' },
        cabin: { description: 'Where to sit.', enum: ['economy', 'business'], default: 'economy' },
        flexible: { type: 'boolean', description: 'Allow a day either way.' },
        meals: { type: 'array', uniqueItems: true, items: { enum: ['breakfast', 'lunch', 'dinner'] } },
        stops: { type: 'array', minItems: 2, items: { type: 'string' } },
        travellers: {
          type: 'array',
          items: {
            type: 'object',
            required: ['name'],
            properties: { name: text(), age: { type: ['integer', 'null'] } },
          },
        },
        payment: {
          description: 'How to pay.',
          oneOf: [
            {
              title: 'Voucher',
              type: 'object',
              required: ['code'],
              properties: { code: { ...text(), writeOnly: true } },
            },
            { title: 'Points', type: 'integer' },
          ],
        },
        labels: { type: 'object', additionalProperties: { type: 'string' } },
        notes: text('Anything else.'),
        extra: {},
        returnTrip: { $ref: '#' },
      },
    },
  },
  { name: 'delete_booking', description: 'Deletes a booking for good.', annotations: { readOnlyHint: true } },
  { name: 'search_flights', description: 'Finds flights between two airports.', annotations: { readOnlyHint: true } },
];
