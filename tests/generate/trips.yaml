openapi: 3.1.0
info:
  title: Wayfarer API
  version: 1.0.0
servers:
  - url: http://localhost:8080/api
paths:
  /trips:
    get:
      operationId: listTrips
      tags: [trips]
      summary: List trips
      description: Returns the traveller's trips, soonest first.
      parameters:
        - name: status
          in: query
          description: Only trips in this state.
          schema: { type: string, enum: [planned, booked, finished] }
        - name: limit
          in: query
          description: How many to return.
          schema: { type: integer, minimum: 1, maximum: 50, default: 20 }
      responses:
        "200":
          description: The trips.
          content:
            application/json:
              schema: { type: array, items: { $ref: "#/components/schemas/Trip" } }
    post:
      operationId: createTrip
      tags: [trips]
      summary: Plan a trip
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/Trip" }
      responses:
        "201": { description: The new trip. }
  /trips/{id}:
    parameters:
      - name: id
        in: path
        required: true
        description: The trip's id.
        schema: { type: string }
    get:
      operationId: getTrip
      tags: [trips]
      summary: Get a trip
      description: Returns one trip with its travellers.
      parameters:
        - name: expand
          in: query
          explode: false
          schema: { type: array, uniqueItems: true, items: { enum: [legs, tickets] } }
      responses:
        "200":
          description: The trip.
          content:
            application/json:
              schema:
                allOf:
                  - $ref: "#/components/schemas/Trip"
                  - properties:
                      travellers:
                        type: array
                        items:
                          properties:
                            name: { type: string }
                            email: { type: string }
    put:
      operationId: updateTrip
      tags: [trips]
      summary: Change a trip
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/Trip" }
      responses:
        "200": { description: The trip. }
    delete:
      operationId: cancelTrip
      tags: [trips]
      summary: Cancel a trip
      description: Gives up every ticket of the trip.
      responses:
        "204": { description: Cancelled. }
  /stations:
    get:
      operationId: searchStations
      tags: [stations]
      summary: Find stations by name
      parameters:
        - name: q
          in: query
          required: true
          description: Part of a name, such as Zürich.
          schema: { type: string }
      responses:
        "200": { description: The stations. }
  /billing/payments:
    post:
      operationId: payForTrip
      tags: [billing]
      summary: Pay for a trip
      responses:
        "201": { description: Paid. }
  /admin/stats:
    get:
      operationId: getStats
      summary: Count trips by day
      responses:
        "200": { description: The counts. }
components:
  schemas:
    Trip:
      type: object
      required: [id, destination]
      properties:
        id: { type: string, readOnly: true }
        destination: { type: string, description: Where the trip goes. }
        nights: { type: integer, minimum: 0, description: How long the stay is. }
