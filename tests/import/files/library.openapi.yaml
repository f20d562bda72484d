openapi: 3.0.3
info: { title: Library, version: "1" }
paths:
  /branches/{branch}/loans:
    parameters:
      - $ref: "#/components/parameters/Branch"
    get:
      parameters:
        - { name: overdue, in: query, schema: { type: boolean } }
    post:
      operationId: createLoan
      summary: Borrow a book
      parameters:
        - { name: X-Request-Id, in: header, schema: { type: string } }
      requestBody:
        content:
          application/json:
            schema:
              allOf:
                - $ref: "#/components/schemas/Loan"
                - required: [isbn, weeks]
components:
  parameters:
    Branch:
      name: branch
      in: path
      description: Where the book is collected
      schema: { type: string, enum: [NO, east, west] }
  schemas:
    Loan:
      type: object
      properties:
        id: { type: integer, readOnly: true }
        isbn: { type: string, title: ISBN, minLength: 13, maxLength: 13 }
        weeks: { type: integer, format: int32, minimum: 0, exclusiveMinimum: true, maximum: 8 }
