openapi: 3.0.3
info: { title: Shop, version: "1" }
servers: [{ url: /api }]
security: [{ session: [] }]
paths:
  /products:
    get:
      operationId: listProducts
      security: [{ key: [] }]
      parameters:
        - {
            name: tags,
            in: query,
            required: true,
            explode: false,
            schema: { type: array, items: { enum: [new, sale] } },
          }
        - { name: ids, in: query, schema: { type: array, items: { type: integer } } }
        - {
            name: sizes,
            in: query,
            style: pipeDelimited,
            explode: false,
            schema: { type: array, items: { type: integer } },
          }
        - { name: version, in: query, schema: { type: string, enum: ["1.10", "2.50"] } }
        - name: price
          in: query
          style: deepObject
          explode: true
          schema:
            type: object
            properties: { max: { type: number }, in: { type: array, items: { type: string } } }
        - name: near
          in: query
          content:
            application/json:
              schema: { type: object, required: [city], properties: { city: { type: string } } }
        - { name: X-Shop, in: header, required: true, schema: { type: integer } }
      responses:
        "200":
          description: The products.
          content:
            application/json:
              schema: { type: array, items: { $ref: "#/components/schemas/Product" } }
  /products/{id}:
    parameters:
      - { name: id, in: path, required: true, schema: { type: integer, format: int64 } }
    put:
      operationId: saveProduct
      security: [{ session: [], token: [] }]
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/Product" }
      responses: &done
        "204": { description: Done. }
  /photos:
    post:
      operationId: addPhoto
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema:
              type: object
              required: [photo, caption]
              properties: { photo: { type: string, format: binary }, caption: { type: string } }
            encoding: { photo: { contentType: image/png } }
      responses: *done
  /reviews:
    post:
      operationId: addReview
      requestBody:
        required: true
        content:
          application/x-www-form-urlencoded:
            schema:
              type: object
              required: [text]
              properties: { text: { type: string }, pros: { type: array, items: { type: string } } }
      responses: *done
  /delivery:
    patch:
      operationId: chooseDelivery
      requestBody:
        required: true
        content:
          application/json:
            schema:
              oneOf: [{ $ref: "#/components/schemas/Post" }, { $ref: "#/components/schemas/Pickup" }]
              discriminator:
                propertyName: by
                mapping: { post: "#/components/schemas/Post", pickup: "#/components/schemas/Pickup" }
      responses: *done
components:
  securitySchemes:
    session: { type: apiKey, in: cookie, name: session }
    key: { type: apiKey, in: query, name: key }
    token: { type: http, scheme: bearer }
  schemas:
    Product:
      type: object
      additionalProperties: false
      required: [serial, name]
      properties:
        serial: { type: integer, readOnly: true }
        name: { type: string }
        makerId: { type: integer, format: int64 }
        note: { type: string, nullable: true }
    Post:
      type: object
      required: [by, zip]
      properties: { by: { type: string }, zip: { type: string } }
    Pickup:
      type: object
      required: [by, store]
      properties: { by: { type: string }, store: { type: integer } }
